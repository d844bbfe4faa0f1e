/**
 * A loop that never ends is not dead code. Its thread spins until the process exits, so the name sorts after
 * those of the programs that share a JVM with this one.
 */
public class Unending {
    static void spin() {
        for (int i = 0; i != 1; i += 2) {}
    }

    static void empty(boolean enter) {
        if (enter) while (true) {}
    }

    public static void main(String[] args) throws InterruptedException {
        empty(false);
        Thread spinner = new Thread(Unending::spin);
        spinner.setDaemon(true);
        spinner.start();
        spinner.join(50);
        System.out.println("still spinning " + spinner.isAlive());
    }
}
