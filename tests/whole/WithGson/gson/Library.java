package gson;

import static check.Check.*;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.annotations.JsonAdapter;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Classes that only Gson makes, with fields that only Gson reads or writes. */
public final class Library {
    enum Genre { NOVEL, @SerializedName("verse") POETRY }
    abstract static class Item { private int id; }
    static class Book extends Item {
        private String title;
        @SerializedName("by") List<Author> authors;
        Genre genre;
        int neverRead = 7;
        transient int skipped = 8;
        @JsonAdapter(Doubling.class) Integer doubled;
    }
    /** It has no constructor without parameters, so Gson allocates it with `Unsafe`. */
    static class Author {
        final String name;
        Author(String name) { this.name = name; }
    }
    static class OnlyInSignature { double weight; }
    static class Page<T> { T content; Map<String, OnlyInSignature[]> extras; }
    record Loan(String reader, int days) {}

    static class Doubling extends TypeAdapter<Integer> {
        public void write(JsonWriter out, Integer value) throws IOException { out.value(value / 2); }
        public Integer read(JsonReader in) throws IOException { return in.nextInt() * 2; }
    }

    public static void roundTrips() {
        Gson gson = new GsonBuilder().serializeNulls().create();
        Book book = gson.fromJson("{id:3,title:T,by:[{name:N}],genre:verse,doubled:4}", Book.class);
        show(book.title + book.authors.get(0).name + book.genre.ordinal() + book.skipped + book.doubled);
        show(gson.toJson(book));
        Page<List<Loan>> page = gson.fromJson("{content:[{reader:R,days:2}],extras:{a:[{weight:1.5}]}}",
            new TypeToken<Page<List<Loan>>>() {}.getType());
        show(page.content.get(0).days() + gson.toJson(page));
    }
}
