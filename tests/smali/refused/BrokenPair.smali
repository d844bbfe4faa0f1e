# v0 does not start a whole pair
.class public LBrokenPair;
.super Ljava/lang/Object;

.method public static run()J
    .registers 2
    const-wide/16 v0, 0x1
    const/4 v1, 0x1
    return-wide v0
.end method
