# Constructors and calls that a JVM does not allow as they are.
.class public LDerived;
.super LMiddle;

# It passes over its superclass, and calls from either branch.
.method public constructor <init>(I)V
    .registers 2
    if-ltz p1, :negative
    invoke-direct {p0, p1}, LBase;-><init>(I)V
    goto :done
    :negative
    neg-int p1, p1
    invoke-direct {p0, p1}, LBase;-><init>(I)V
    :done
    return-void
.end method

# No constructor runs but Object's.
.method public static bare()LBase;
    .registers 2
    new-instance v0, LDerived;
    move-object v1, v0
    invoke-direct {v1}, Ljava/lang/Object;-><init>()V
    return-object v0
.end method

# The new object waits, under two names, while a loop computes its argument.
.method public static afterLoop(I)LBase;
    .registers 4
    new-instance v0, LBase;
    move-object v1, v0
    const/4 v2, 0x0
    :loop
    add-int/2addr v2, p0
    add-int/lit8 p0, p0, -0x1
    if-gtz p0, :loop
    invoke-direct {v0, v2}, LBase;-><init>(I)V
    return-object v1
.end method

# The reference names this very class.
.method public name()Ljava/lang/String;
    .registers 2
    invoke-super {p0}, LDerived;->name()Ljava/lang/String;
    move-result-object v0
    invoke-virtual {v0}, Ljava/lang/String;->toUpperCase()Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

# The interface is not a direct one.
.method public greet()Ljava/lang/String;
    .registers 2
    invoke-super {p0}, LGreeter;->greet()Ljava/lang/String;
    move-result-object v0
    invoke-virtual {v0, v0}, Ljava/lang/String;->concat(Ljava/lang/String;)Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

# ART does not link this, although a JVM would.
.method public callDirectly()V
    .registers 1
    invoke-direct {p0}, LDerived;->name()Ljava/lang/String;
    return-void
.end method
