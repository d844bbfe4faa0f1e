# R8 has inlined its constructor.
.class public LMiddle;
.super LBase;
