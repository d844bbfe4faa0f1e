# Control flow that no Java compiler makes.
.class public LControl;
.super Ljava/lang/Object;

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

# The loop has two entries.
.method public static irreducible(I)I
    .registers 3
    const/4 v0, 0x0
    and-int/lit8 v1, p0, 0x1
    if-nez v1, :odd
    :even
    add-int/lit8 v0, v0, 0xa
    add-int/lit8 p0, p0, -0x1
    :odd
    add-int/lit8 v0, v0, 0x1
    add-int/lit8 p0, p0, -0x1
    if-gtz p0, :even
    return v0
.end method

# The first instruction heads a loop, and what follows the return would not verify.
.method public static deadCode(I)I
    .registers 3
    :start
    div-int/lit8 p0, p0, 0x2
    const/4 v0, 0x7
    if-gt p0, v0, :start
    return p0
    move-result-wide v0
    throw p0
    nop
.end method

# The handler has no move-exception and is also fallen into. It sees the registers from before the division.
.method public static sharedHandler(I)I
    .registers 3
    const/16 v0, 0x64
    :try
    div-int/2addr v0, p0
    add-int/lit8 v1, p0, -0x1
    div-int/2addr v0, v1
    :end
    .catch Ljava/lang/ArithmeticException; {:try .. :end} :handler
    :handler
    return v0
.end method

# Two classes share a move-exception, whose result is their common superclass.
.method public static twoCatches([II)Ljava/lang/RuntimeException;
    .registers 3
    :try
    aget v0, p0, p1
    :end
    .catch Ljava/lang/NullPointerException; {:try .. :end} :handler
    .catch Ljava/lang/ArrayIndexOutOfBoundsException; {:try .. :end} :handler
    const/4 v0, 0x0
    return-object v0
    :handler
    move-exception v0
    return-object v0
.end method

.method public static sparse(I)I
    .registers 2
    sparse-switch p0, :empty
    nop
    sparse-switch p0, :cases
    const/4 v0, 0x0
    return v0
    :low
    const/4 v0, 0x1
    return v0
    :high
    const/4 v0, 0x2
    return v0
    :cases
    .sparse-switch
        -0x80000000 -> :low
        0x7fffffff -> :high
    .end sparse-switch
    :empty
    .sparse-switch
    .end sparse-switch
.end method

# No cast follows the test, and the register that was copied is narrowed too.
.method public static tested(Ljava/lang/Object;)I
    .registers 3
    move-object v1, p0
    instance-of v0, v1, Ljava/lang/String;
    if-nez v0, :string
    instance-of v0, p0, [I
    if-eqz v0, :neither
    const/4 v0, 0x0
    aget v0, p0, v0
    return v0
    :neither
    const-string p0, "neither"
    :string
    invoke-virtual {p0}, Ljava/lang/String;->length()I
    move-result v0
    return v0
.end method

# The handler reads as an int what is a reference at the monitor-exit, which ART's verifier allows.
.method public static unlocking(Ljava/lang/Object;I)I
    .registers 3
    monitor-enter p0
    const/4 v0, 0x7
    :try
    div-int/2addr v0, p1
    move p1, v0
    move-object v0, p0
    monitor-exit p0
    :end
    .catchall {:try .. :end} :handler
    return p1
    :handler
    monitor-exit p0
    return v0
.end method

.method public static declared-synchronized locked()Z
    .registers 2
    const-class v0, LControl;
    monitor-enter v0
    :try
    invoke-static {v0}, Ljava/lang/Thread;->holdsLock(Ljava/lang/Object;)Z
    move-result v1
    :end
    .catchall {:try .. :end} :handler
    monitor-exit v0
    return v1
    :handler
    move-exception v1
    monitor-exit v0
    throw v1
.end method

# The flag alone takes no lock.
.method public static declared-synchronized onlyDeclared()Z
    .registers 1
    const-class v0, LControl;
    invoke-static {v0}, Ljava/lang/Thread;->holdsLock(Ljava/lang/Object;)Z
    move-result v0
    return v0
.end method

# Each variable is shown where its register holds it. `wrong` never is.
.method public static variables(I)J
    .registers 5
    .param p0, "count"
    .line 10
    const-wide/16 v0, 0x1
    .local v0, "product":J
    .line 11
    const-string v2, "text"
    .local v2, "wrong":I
    :loop
    if-lez p0, :done
    .line 12
    int-to-long v2, p0
    .local v2, "factor":J
    mul-long/2addr v0, v2
    .end local v2
    .line 13
    add-int/lit8 p0, p0, -0x1
    goto :loop
    :done
    .line 14
    return-wide v0
.end method

# The call comes after the lock is released.
.method public declared-synchronized afterUnlocking()Z
    .registers 2
    monitor-enter p0
    monitor-exit p0
    invoke-static {p0}, Ljava/lang/Thread;->holdsLock(Ljava/lang/Object;)Z
    move-result v0
    return v0
.end method

.method public static fail()V
    .registers 1
    .line 41
    const/4 v0, 0x0
    .line 42
    throw v0
.end method
