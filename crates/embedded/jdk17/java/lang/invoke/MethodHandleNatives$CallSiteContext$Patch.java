package java.lang.invoke;

/** No compiled code depends on the target of a call site. */
class MethodHandleNatives$CallSiteContext$Patch {
    static MethodHandleNatives$CallSiteContext$Patch make(CallSite site) {
        return null;
    }
}
