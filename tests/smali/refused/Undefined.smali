# v0 holds no value of one kind on every path
.class public LUndefined;
.super Ljava/lang/Object;

.method public static run(Z)I
    .registers 2
    if-eqz p0, :merged
    const/4 v0, 0x1
    :merged
    return v0
.end method
