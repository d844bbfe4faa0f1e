import java.io.*;
import java.nio.charset.Charset;
import java.util.*;

/** Charsets that are named only at run time, those of jdk.charsets among them. Given an argument, it tries all. */
public class AllCharsets {
    static final String SAMPLE = "a\u00e9\u20ac\u0416\u05d0\u0e01\u65e5\u672c\uff76\ud55c\u4e2d\ud840\udc0b";
    static final String NAMES = "sjis GBK gb18030-2022 Big5 EUC-KR ISO-2022-JP x-SJIS_0213 cp037 MacRoman cp1256 ISCII";

    public static void main(String[] args) throws Exception {
        SortedMap<String, Charset> all = Charset.availableCharsets();
        System.out.println(all.size() + " " + all.keySet().hashCode());
        for (String name : args.length > 0 ? all.keySet() : List.of(NAMES.split(" "))) {
            Charset charset = Charset.forName(name);
            byte[] bytes = charset.canEncode() ? SAMPLE.getBytes(name) : SAMPLE.getBytes("EUC-JP");
            String text = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes), name)).readLine();
            System.out.println(charset + " " + new TreeSet<>(charset.aliases()) + " " + HexFormat.of().formatHex(bytes)
                    + " " + text.hashCode());
        }
        for (String name : List.of("absent", "a b")) {
            try {
                Charset.forName(name);
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }
}
