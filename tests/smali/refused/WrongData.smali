# elements of 2 bytes do not suit
.class public LWrongData;
.super Ljava/lang/Object;

.method public static run([I)V
    .registers 1
    fill-array-data p0, :data
    return-void
    :data
    .array-data 2
        0x1s
    .end array-data
.end method
