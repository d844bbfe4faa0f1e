# it does not follow a call
.class public LNoResult;
.super Ljava/lang/Object;

.method public static run()I
    .registers 1
    nop
    move-result v0
    return v0
.end method
