package shop;

import java.util.ServiceLoader;
import shop.data.Notes;
import shop.parts.Cart;
import shop.spi.Greeter;

/** The program of the `shrink` command's tests. */
public class Main {
    public static void main(String[] args) throws Exception {
        Cart cart = new Cart();
        cart.add(args.length + 1);
        cart.add(args.length + 2);
        StringBuilder line = new StringBuilder().append(cart);
        for (Greeter greeter : ServiceLoader.load(Greeter.class)) {
            line.append(' ').append(greeter.greet());
        }
        System.out.println(line.append(' ').append(Notes.read()));
    }
}
