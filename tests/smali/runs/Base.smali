.class public LBase;
.super Ljava/lang/Object;
.implements LGreeter;

.field public final number:I

.method public constructor <init>(I)V
    .registers 2
    iput p1, p0, LBase;->number:I
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

# A final field is written outside a constructor.
.method public renumber(I)V
    .registers 2
    iput p1, p0, LBase;->number:I
    return-void
.end method

.method public name()Ljava/lang/String;
    .registers 2
    const-string v0, "base"
    return-object v0
.end method
