# Method handles and call sites.
.class public LHandles;
.super Ljava/lang/Object;

.method public static polymorphic(J)Ljava/lang/String;
    .registers 4
    const-method-handle v0, invoke-static@Ljava/lang/Long;->toHexString(J)Ljava/lang/String;
    invoke-polymorphic {v0, p0, p1}, Ljava/lang/invoke/MethodHandle;->invokeExact([Ljava/lang/Object;)Ljava/lang/Object;, (J)Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

.method public static type()Ljava/lang/Object;
    .registers 1
    const-method-type v0, (IJ)V
    return-object v0
.end method

.method public static custom()Ljava/util/function/Supplier;
    .registers 1
    invoke-custom {}, call_site_0("get", ()Ljava/util/function/Supplier;, ()Ljava/lang/Object;, invoke-static@LGreeter;->word()Ljava/lang/String;, ()Ljava/lang/String;)@Ljava/lang/invoke/LambdaMetafactory;->metafactory(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-object v0
    return-object v0
.end method
