package far;

public class Parent extends Grandparent {
    protected int guarded = 5;
}
