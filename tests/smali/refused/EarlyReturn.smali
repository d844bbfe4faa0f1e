# the constructor returns before it has called another
.class public LEarlyReturn;
.super Ljava/lang/Object;

.method public constructor <init>()V
    .registers 1
    return-void
.end method
