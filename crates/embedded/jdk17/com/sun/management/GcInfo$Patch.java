package com.sun.management;

/** Lets another patch name the class. */
public class GcInfo$Patch {}
