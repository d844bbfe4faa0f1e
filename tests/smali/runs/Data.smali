# Array data, and values that static fields start with.
.class public LData;
.super Ljava/lang/Object;

.field public static final NUMBER:J = 0x123456789L
.field public static text:Ljava/lang/String; = "first"
.field public static final TYPE:Ljava/lang/Class; = Ljava/util/List;
.field public static final OBJECT:Ljava/lang/Object; = "not a string field"
.field public static final CHANGED:I = 0x5

.method static constructor <clinit>()V
    .registers 1
    sget v0, LData;->CHANGED:I
    add-int/lit8 v0, v0, 0x1
    sput v0, LData;->CHANGED:I
    return-void
.end method

.method public static fill([S)V
    .registers 1
    fill-array-data p0, :data
    return-void
    :data
    .array-data 2
        0x1s -0x2s 0x3s
    .end array-data
.end method

.method public static fillNothing([B)V
    .registers 1
    fill-array-data p0, :data
    return-void
    :data
    .array-data 1
    .end array-data
.end method

.method public static filled()[Ljava/lang/Object;
    .registers 5
    const/4 v4, 0x2
    new-array v0, v4, [F
    fill-array-data v0, :floats
    new-array v1, v4, [C
    fill-array-data v1, :chars
    const/4 v3, 0x0
    filled-new-array {v4, v3}, [I
    move-result-object v2
    const-class v4, I
    filled-new-array/range {v0 .. v4}, [Ljava/lang/Object;
    move-result-object v0
    return-object v0
    :floats
    .array-data 4
        1.5f -0.0f
    .end array-data
    :chars
    .array-data 2
        0x41s -0x1s
    .end array-data
.end method
