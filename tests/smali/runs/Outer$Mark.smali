.class public interface abstract annotation LOuter$Mark;
.super Ljava/lang/Object;
.implements Ljava/lang/annotation/Annotation;

.annotation system Ldalvik/annotation/EnclosingClass;
    value = LOuter;
.end annotation
.annotation system Ldalvik/annotation/InnerClass;
    accessFlags = 0x2609
    name = "Mark"
.end annotation
.annotation system Ldalvik/annotation/AnnotationDefault;
    value = .subannotation LOuter$Mark;
        size = 0x3s
    .end subannotation
.end annotation
.annotation runtime Ljava/lang/annotation/Retention;
    value = .enum Ljava/lang/annotation/RetentionPolicy;->RUNTIME:Ljava/lang/annotation/RetentionPolicy;
.end annotation

.method public abstract size()S
.end method

.method public abstract units()[Ljava/util/concurrent/TimeUnit;
.end method
