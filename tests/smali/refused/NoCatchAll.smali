# has no catch-all
.class public LNoCatchAll;
.super Ljava/lang/Object;

.method public static run([I)V
    .registers 2
    monitor-enter p0
    :try
    array-length v0, p0
    :end
    .catch Ljava/lang/Exception; {:try .. :end} :handler
    :handler
    monitor-exit p0
    return-void
.end method
