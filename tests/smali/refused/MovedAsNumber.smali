# v1 holds a reference
.class public LMovedAsNumber;
.super Ljava/lang/Object;

.method public static run(Ljava/lang/Object;)V
    .registers 2
    move v0, p0
    return-void
.end method
