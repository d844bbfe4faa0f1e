# v0 holds a float, where an int is needed
.class public LFloatAsInt;
.super Ljava/lang/Object;

.method public static run(F)I
    .registers 1
    add-int/lit8 p0, p0, 0x1
    return p0
.end method
