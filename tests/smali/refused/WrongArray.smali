# v1 holds an array of byte
.class public LWrongArray;
.super Ljava/lang/Object;

.method public static run([B)Z
    .registers 2
    const/4 v0, 0x0
    aget-boolean v0, p0, v0
    return v0
.end method
