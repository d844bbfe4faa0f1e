# it does not suit the field's type
.class public LWrongField;
.super Ljava/lang/Object;

.method public static run()I
    .registers 1
    sget v0, Ljava/lang/Byte;->MAX_VALUE:B
    return v0
.end method
