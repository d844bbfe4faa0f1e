.class public Lp/Everything;
.super Ljava/lang/Object;
.implements Ljava/lang/Runnable;
.source "Everything.java"

.annotation runtime Lp/Values;
    array = { 1, 2 }
    bytes = { -128t, 127t }
    chars = { '\u0000', '\uffff' }
    doubles = { 0.0, -0.0, 1.5, 0.1 }
    field = Lp/Everything;->a:I
    floats = { 0.0f, 2.0f, 0.1f }
    handle = invoke-static@Lp/Everything;->wide(JD)J
    ints = { 0, -1, 127, 128, -128, -129, 0x7fffffff, -0x80000000 }
    longs = { 0x80000000L, -0x8000000000000000L }
    method = Lp/Everything;->run()V
    nested = .subannotation Lp/Inner; truth = true .end subannotation
    nothing = null
    proto = (IJ)V
    shorts = { -0x8000s, 0x80s }
    strings = { "", "\u0000", "\u0001", "\u00e9", "\ud83d\ude00", "\ud800", "\uffff" }
    types = { V, [I, Lp/Everything; }
    value = .enum Ljava/lang/Thread$State;->NEW:Ljava/lang/Thread$State;
.end annotation

.field static a:I
.field static b:Z = true
.field static c:Ljava/lang/String; = "text"
.field static d:J
.field private e:[D
    .annotation build Lp/Mark;
    .end annotation
.end field

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method static native fast(I)V
    .param p0
        .annotation build Lp/Mark;
        .end annotation
    .end param
    .annotation build Ldalvik/annotation/optimization/FastNative;
    .end annotation
.end method

.method static wide(JD)J
    .registers 8
    .param p0, "first"
    .param p2
        .annotation runtime Lp/Mark;
        .end annotation
    .end param
    .prologue
    .line 1000
    const-wide v0, 0x123456789abcdefL
    .local v0, "big":J
    .line 3
    const-wide/high16 v2, -0x4000000000000000L
    .end local v0
    add-long/2addr v0, v2
    .restart local v0
    .line 73
    const/4 v2, -0x8
    .source "Other.java"
    .epilogue
    .line 69
    shl-long v0, v0, v2
    return-wide v0
.end method

.method public run()V
    .registers 5
    const/4 v0, 0x3
    new-array v1, v0, [S
    .local v1, "list":[S, "TT;"
    :first
    fill-array-data v1, :array
    :second
    packed-switch v0, :packed
    sparse-switch v0, :sparse
    const-string/jumbo v1, "jumbo"
    const-method-handle v1, instance-get@Lp/Everything;->e:[D
    const-method-type v2, (I)V
    invoke-polymorphic {v1, v0}, Ljava/lang/invoke/MethodHandle;->invoke([Ljava/lang/Object;)Ljava/lang/Object;, (I)V
    invoke-custom/range {v0 .. v0}, call_site_0("one", (I)V, 7)@Lp/Other;->link()V
    invoke-custom {v0}, call_site_1("one", (I)V, 7)@Lp/Other;->link()V
    :third
    .catch Ljava/lang/Error; {:first .. :second} :handler
    .catch Ljava/lang/Exception; {:second .. :third} :handler
    .catchall {:second .. :third} :done
    if-eqz v0, :done
    :handler
    goto :done
    :done
    return-void
    :array
    .array-data 2
        -0x1s 0x2s 0x7fffs
    .end array-data
    :packed
    .packed-switch -0x1
        :done
        :third
    .end packed-switch
    :sparse
    .sparse-switch
        -0x64 -> :third
        0x10000 -> :done
    .end sparse-switch
.end method
