package java.lang.management;

/** Lets another patch make one. */
class DefaultPlatformMBeanProvider$Patch {}
