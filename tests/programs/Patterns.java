import java.util.Arrays;
import java.util.regex.*;

/** Regular expressions. */
public class Patterns {
    static void find(String pattern, int flags, String text) {
        Matcher matcher = Pattern.compile(pattern, flags).matcher(text);
        System.out.println(pattern + " " + matcher.results().map(found -> found.start() + ":" + found.group()).toList());
    }

    public static void main(String[] args) {
        find("\\b[a-z&&[^aeiou]]\\w*", 0, "the early bird eats worms");
        find("(a|ab)(c|bcd)*?d", 0, "abcd abcbcdd");
        find("(?<=\\$)\\d++(?!%)", 0, "$12 $34% 56 $7");
        find("(\\w)\\1", Pattern.CASE_INSENSITIVE, "Aardvark balloon");
        find("^.+$", Pattern.MULTILINE, "one\r\n\ntwo");
        find("\\p{Lu}\\p{L}+|\\p{IsGreek}|\\x{1F600}", 0, "Élan ω 😀 élan");
        find("ÉLAN # comment", Pattern.COMMENTS | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE, "élan");

        Matcher date = Pattern.compile("(?<year>\\d{4})-(?<month>\\d\\d)(-(\\d\\d))?").matcher("on 2001-02 or 1999-12-31");
        System.out.println(date.find() + " " + date.group("year") + " " + date.group(4) + " " + date.replaceAll("${month}/$1"));
        System.out.println(date.replaceAll(found -> "<" + found.group().length() + ">"));
        System.out.println(Arrays.toString("a, b;;c ;".split("\\s*[,;]\\s*", -1)) + " " + "a.b".matches(Pattern.quote("a.b")));
        try {
            Pattern.compile("(unclosed[");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getMessage());
        }
    }
}
