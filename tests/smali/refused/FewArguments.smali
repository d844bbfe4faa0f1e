# its registers do not match
.class public LFewArguments;
.super Ljava/lang/Object;

.method public static run(I)V
    .registers 1
    invoke-static {p0}, Ljava/lang/Long;->signum(J)I
    return-void
.end method
