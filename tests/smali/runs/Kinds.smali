# Registers that are read as more than one kind, and pairs that are taken apart.
.class public LKinds;
.super Ljava/lang/Object;

# One merge of constants is read as an int and as a float.
.method public static mergedConstant(Z)F
    .registers 3
    const v0, 0x3fc00000
    if-eqz p0, :merged
    const/high16 v0, 0x40200000
    :merged
    shr-int/lit8 v1, v0, 0x18
    int-to-float v1, v1
    add-float/2addr v1, v0
    return v1
.end method

.method public static mergedWideConstant(I)D
    .registers 5
    const-wide/high16 v0, 0x3ff0000000000000L
    :loop
    if-lez p0, :done
    const-wide/high16 v0, 0x4000000000000000L
    add-int/lit8 p0, p0, -0x1
    goto :loop
    :done
    const/16 p0, 0x3c
    ushr-long v2, v0, p0
    long-to-double v2, v2
    add-double/2addr v2, v0
    return-wide v2
.end method

# One zero starts an int, a float and a reference, and passes a loop as all three.
.method public static zero(I)Ljava/lang/String;
    .registers 6
    const/4 v0, 0x0
    move v1, v0
    move-object v2, v0
    :loop
    if-eq p0, v0, :done
    const/high16 v3, 0x3f000000
    add-float/2addr v1, v3
    invoke-static {v1}, Ljava/lang/String;->valueOf(F)Ljava/lang/String;
    move-result-object v2
    add-int/lit8 p0, p0, -0x1
    goto :loop
    :done
    if-ne v2, v0, :text
    return-object v0
    :text
    return-object v2
.end method

# The kind of what is copied follows only from the arrays, one of which is first null.
.method public static copy([F[D)V
    .registers 8
    const/4 v0, 0x0
    const/4 v1, 0x0
    const/4 v2, 0x1
    :again
    if-eqz v0, :assign
    aget v3, v0, v1
    aput v3, v0, v2
    aget-wide v3, p1, v1
    aput-wide v3, p1, v2
    return-void
    :assign
    move-object v0, p0
    goto :again
.end method

.method public static nullArray(I)F
    .registers 5
    const/4 v0, 0x0
    packed-switch p0, :cases
    aget v1, v0, v0
    add-int v2, v1, v1
    return v1
    :wide
    aget-wide v1, v0, v0
    double-to-float v1, v1
    return v1
    :nested
    aget-object v1, v0, v0
    aget v1, v1, v0
    return v1
    :store
    int-to-float v1, p0
    aput v1, v0, v0
    return v1
    :length
    array-length v1, v0
    return v0
    :cases
    .packed-switch 0x1
        :wide
        :nested
        :store
        :length
    .end packed-switch
.end method

# Pairs overlap when they move, and half of one is reused.
.method public static pairs(J)J
    .registers 6
    move-wide v0, p0
    move-wide v1, v0
    const/4 v0, 0x4
    shl-long v2, v1, v0
    const/4 v1, 0x1
    int-to-long v0, v1
    not-long v0, v0
    add-long/2addr v0, v2
    return-wide v0
.end method

# A register that holds different kinds may be copied, as long as nothing reads it.
.method public static conflict(Z)I
    .registers 3
    const-string v0, "text"
    if-eqz p0, :merged
    int-to-float v0, p0
    :merged
    move v1, v0
    rsub-int v0, p0, 0x3e8
    not-int v0, v0
    return v0
.end method

.method public static manyRegisters(JI)J
    .registers 300
    move-wide/16 v260, p0
    move/16 v262, p2
    invoke-static/range {v260 .. v262}, Ljava/lang/Long;->rotateLeft(JI)J
    move-result-wide v254
    return-wide v254
.end method
