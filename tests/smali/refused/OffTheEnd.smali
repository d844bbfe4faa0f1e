# execution runs off the end
.class public LOffTheEnd;
.super Ljava/lang/Object;

.method public static run()V
    .registers 1
    const/4 v0, 0x0
.end method
