package sun.management;

import jdk.internal.cortado.Inspection;

class BaseOperatingSystemImpl$Patch {
    public double getSystemLoadAverage() {
        String[] averages = Inspection.words("loadavg", "");
        return averages.length == 0 ? -1 : Double.parseDouble(averages[0]);
    }
}
