# v0 holds an uninitialized object
.class public LUninitialized;
.super Ljava/lang/Object;

.method public static run()Ljava/lang/Object;
    .registers 1
    new-instance v0, Ljava/lang/Object;
    return-object v0
.end method
