package javax.management;

/** Lets another patch make one. */
class MBeanServerBuilder$Patch {}
