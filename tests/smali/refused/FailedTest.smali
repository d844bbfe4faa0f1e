# v1 holds a java.lang.Object, where a java.lang.String is needed
.class public LFailedTest;
.super Ljava/lang/Object;

.method public static run(Ljava/lang/Object;)Ljava/lang/String;
    .registers 2
    instance-of v0, p0, Ljava/lang/String;
    if-eqz v0, :other
    return-object p0
    :other
    return-object p0
.end method
