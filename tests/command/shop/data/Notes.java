package shop.data;

public class Notes {
    public static String read() throws Exception {
        return new String(Notes.class.getResourceAsStream("notes.txt").readAllBytes(), "UTF-8");
    }
}
