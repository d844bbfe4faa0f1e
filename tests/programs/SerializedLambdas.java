import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.function.IntSupplier;

/** A serializable lambda comes back with its captures and its markers. */
public class SerializedLambdas {
    interface Marker {}

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        int captured = args.length + 21;
        Object marked = copy((IntSupplier & Marker & Serializable) () -> captured * 2);
        System.out.println((marked instanceof Marker) + " " + ((IntSupplier) marked).getAsInt());
        System.out.println(((IntSupplier) copy((IntSupplier & Serializable) () -> 7)).getAsInt());
    }
}
