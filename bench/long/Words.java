import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Strings and maps: counts words and pairs of words, groups anagrams, and searches documents. */
public class Words {
    static final String[] SYLLABLES = "ka lo mi tur en sha ve dro pi ol na qui ber st ax um fe go ri wy".split(" ");

    static String document(Random random, List<String> vocabulary) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 2000; i++) {
            String word = vocabulary.get(random.nextInt(1 + random.nextInt(1 + random.nextInt(vocabulary.size()))));
            if (i % 12 == 0) word = Character.toUpperCase(word.charAt(0)) + word.substring(1);
            text.append(word).append(i % 12 == 11 ? ". " : " ");
        }
        return text.toString();
    }

    static String signature(String word) {
        char[] letters = word.toCharArray();
        Arrays.sort(letters);
        return new String(letters);
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        Random random = new Random(Long.parseLong(args[1]));
        List<String> vocabulary = new ArrayList<>();
        while (vocabulary.size() < 20_000) {
            String word = "";
            for (int i = random.nextInt(4); i >= -1; i--) word += SYLLABLES[random.nextInt(SYLLABLES.length)];
            vocabulary.add(word);
        }
        Map<String, Integer> counts = new HashMap<>();
        long checksum = 0;
        for (int round = 0; round < size; round++) {
            String text = document(random, vocabulary);
            Map<String, Integer> pairs = new HashMap<>();
            Map<String, Set<String>> anagrams = new HashMap<>();
            TreeMap<String, Integer> glossary = new TreeMap<>();
            String previous = "";
            for (String token : text.split(" ")) {
                String word = (token.endsWith(".") ? token.substring(0, token.length() - 1) : token).toLowerCase(Locale.ROOT);
                counts.merge(word, 1, Integer::sum);
                String pair = previous + "_" + word;
                pairs.put(pair, pairs.getOrDefault(pair, 0) + 1);
                if (word.length() < 8) anagrams.computeIfAbsent(signature(word), key -> new HashSet<>()).add(word);
                if (word.startsWith("s") || word.contains("ax")) glossary.put(word, word.length());
                previous = word;
            }
            for (int i = 0; i < 10; i++) checksum += text.indexOf(vocabulary.get(random.nextInt(2000)));
            checksum = checksum * 31 + pairs.size() + anagrams.size() + glossary.headMap("m").size();
            checksum += String.join(",", glossary.keySet()).replace("ax", "ex").toUpperCase(Locale.ROOT).hashCode();
        }
        System.out.println(checksum + " " + counts.hashCode());
    }
}
