# What reflection shows.
.class public LOuter;
.super Ljava/lang/Object;
.source "Outer.java"

.annotation system Ldalvik/annotation/Signature;
    value = { "<T:", "Ljava/lang/Number;", ">", "Ljava/lang/Object;" }
.end annotation
.annotation system Ldalvik/annotation/MemberClasses;
    value = { LOuter$Mark; }
.end annotation
.annotation runtime LOuter$Mark;
    units = { .enum Ljava/util/concurrent/TimeUnit;->DAYS:Ljava/util/concurrent/TimeUnit; }
.end annotation

.method public static local(II)Ljava/lang/Class;
    .registers 3
    .param p1
        .annotation runtime LOuter$Mark;
            size = 0x7s
            units = {}
        .end annotation
    .end param
    .annotation system Ldalvik/annotation/Throws;
        value = { Ljava/io/IOException; }
    .end annotation
    .annotation system Ldalvik/annotation/MethodParameters;
        accessFlags = { 0x0, 0x10 }
        names = { "first", "second" }
    .end annotation
    const-class v0, LOuter$1;
    return-object v0
.end method
