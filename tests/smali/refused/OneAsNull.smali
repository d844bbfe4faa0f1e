# v0 holds a number of 32 bits, where a reference is needed
.class public LOneAsNull;
.super Ljava/lang/Object;

.method public static run()Ljava/lang/Object;
    .registers 1
    const/4 v0, 0x1
    return-object v0
.end method
