package sun.management;

class ClassLoadingImpl$Patch {
    static void setVerboseClass(boolean isVerbose) {
        VMManagementImpl$Patch.logsClasses = isVerbose;
    }
}
