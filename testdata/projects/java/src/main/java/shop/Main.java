package shop;

/** Prints the total of the prices that it is given. */
public final class Main {
    private Main() {
    }

    public static void main(String[] args) {
        System.out.println(answer(args));
    }

    static String answer(String... args) {
        if (args.length == 0 || "--help".equals(args[0])) {
            return "usage: shop CENTS...";
        }
        Cart cart = new Cart();
        for (String arg : args) {
            cart.add(Integer.parseInt(arg));
        }
        return Integer.toString(cart.total());
    }
}
