# it does not suit the result
.class public LWrongReturn;
.super Ljava/lang/Object;

.method public static run()I
    .registers 1
    return-void
.end method
