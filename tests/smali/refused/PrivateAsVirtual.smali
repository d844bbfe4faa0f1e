# run is private, and only invoke-direct can call it
.class public LPrivateAsVirtual;
.super Ljava/lang/Object;

.method private run()V
    .registers 1
    invoke-virtual {p0}, LPrivateAsVirtual;->run()V
    return-void
.end method
