# the receiver is not an uninitialized object
.class public LInitializedInLoop;
.super Ljava/lang/Object;

.method public static run()V
    .registers 1
    new-instance v0, Ljava/lang/Object;
    :again
    invoke-direct {v0}, Ljava/lang/Object;-><init>()V
    goto :again
.end method
