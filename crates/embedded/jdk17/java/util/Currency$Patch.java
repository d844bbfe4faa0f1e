package java.util;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import jdk.internal.cortado.Intrinsics;

/** Reads the JDK's table of currencies. No file of properties overrides it. */
final class Currency$Patch {
    private static final int COUNTRY_CODES = 26 * 26;

    private static ConcurrentMap<String, Currency> instances = new ConcurrentHashMap<>();
    static int formatVersion;
    static int dataVersion;
    static int[] mainTable;
    static List<?> specialCasesList;
    static List<?> otherCurrenciesList;

    static {
        byte[] table = Intrinsics.jdkFile("java.base/java/util/currency.data");
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(table))) {
            int magicNumber = in.readInt();
            formatVersion = in.readInt();
            dataVersion = in.readInt();
            mainTable = readIntArray(in, COUNTRY_CODES);
            specialCasesList = readSpecialCases(in, in.readInt());
            otherCurrenciesList = readOtherCurrencies(in, in.readInt());
        } catch (IOException e) {
            throw new InternalError(e);
        }
    }

    private static native int[] readIntArray(DataInputStream in, int count) throws IOException;

    private static native List<?> readSpecialCases(DataInputStream in, int count) throws IOException;

    private static native List<?> readOtherCurrencies(DataInputStream in, int count) throws IOException;
}
