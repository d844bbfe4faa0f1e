# It uses the classes of Platform.java, which the translation is not given.
.class public LScreen;
.super Ljava/lang/Object;

# Only the missing classes say that both are a View.
.method public static choose(Z)LView;
    .registers 2
    if-eqz p0, :label
    new-instance v0, LButton;
    invoke-direct {v0}, LButton;-><init>()V
    goto :chosen
    :label
    new-instance v0, LLabel;
    invoke-direct {v0}, LLabel;-><init>()V
    :chosen
    invoke-virtual {v0}, LView;->show()V
    return-object v0
.end method

.method public static first(Z[LButton;[LLabel;)LView;
    .registers 4
    if-eqz p0, :chosen
    move-object p1, p2
    :chosen
    const/4 v0, 0x0
    aget-object v0, p1, v0
    return-object v0
.end method

# Only the second call shows that the first is of an interface.
.method public static listen()V
    .registers 1
    invoke-static {}, LListener;->make()LListener;
    move-result-object v0
    invoke-interface {v0}, LListener;->hear()V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .registers 4
    const/4 v0, 0x1
    invoke-static {v0}, LScreen;->choose(Z)LView;
    move-result-object v1
    check-cast v1, LButton;
    filled-new-array {v1}, [LButton;
    move-result-object v1
    const/4 v0, 0x0
    invoke-static {v0}, LScreen;->choose(Z)LView;
    invoke-static {v0, v1, v0}, LScreen;->first(Z[LButton;[LLabel;)LView;
    move-result-object v1
    invoke-virtual {v1}, LView;->show()V
    invoke-static {}, LScreen;->listen()V
    return-void
.end method
