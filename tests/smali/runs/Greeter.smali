.class public interface abstract LGreeter;
.super Ljava/lang/Object;

.method public static word()Ljava/lang/String;
    .registers 1
    const-string v0, "hello"
    return-object v0
.end method

.method public greet()Ljava/lang/String;
    .registers 2
    invoke-direct {p0}, LGreeter;->hidden()Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

.method private hidden()Ljava/lang/String;
    .registers 2
    invoke-static {}, LGreeter;->word()Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method
