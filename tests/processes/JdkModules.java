import java.awt.Point;
import java.awt.Rectangle;
import java.awt.geom.*;
import java.beans.*;
import java.lang.module.ModuleDescriptor;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;
import java.util.random.*;
import javax.sql.rowset.*;

/** The JDK's modules: their descriptors, their providers, and the parts of java.desktop that need no display. */
public class JdkModules {
    public static class Lamp {
        private final PropertyChangeSupport changes = new PropertyChangeSupport(this);
        private int level;

        public int getLevel() { return level; }
        public boolean isOn() { return level > 0; }
        public void addPropertyChangeListener(PropertyChangeListener listener) { changes.addPropertyChangeListener(listener); }
        public void removePropertyChangeListener(PropertyChangeListener listener) { changes.removePropertyChangeListener(listener); }

        public void setLevel(int level) {
            changes.firePropertyChange("level", this.level, this.level = level);
        }
    }

    static List<String> providers(ServiceLoader<?> loader) {
        return loader.stream().map(provider -> provider.get().getClass().getSimpleName()).sorted().toList();
    }

    public static void main(String[] args) throws Exception {
        Module sql = ModuleLayer.boot().findModule("java.sql").orElseThrow();
        ModuleDescriptor descriptor = sql.getDescriptor();
        System.out.println((sql == java.sql.Date.class.getModule()) + " " + new TreeSet<>(sql.getPackages()));
        System.out.println(new TreeSet<>(descriptor.exports()) + " " + descriptor.uses() + " " + sql.getLayer().parents());
        System.out.println(ModuleLayer.boot().findModule("absent") + " " + JdkModules.class.getModule().getDescriptor());

        System.out.println(providers(ServiceLoader.load(FileSystemProvider.class)));
        System.out.println(RandomGeneratorFactory.all().map(RandomGeneratorFactory::name).sorted().toList());

        Lamp lamp = new Lamp();
        lamp.addPropertyChangeListener(event -> System.out.println(event.getOldValue() + " to " + event.getNewValue()));
        for (PropertyDescriptor property : Introspector.getBeanInfo(Lamp.class).getPropertyDescriptors()) {
            if (property.getWriteMethod() != null) {
                PropertyEditor editor = PropertyEditorManager.findEditor(property.getPropertyType());
                editor.setAsText("0x10");
                property.getWriteMethod().invoke(lamp, editor.getValue());
            }
            System.out.println(property.getName() + " " + property.isBound() + " " + property.getReadMethod().invoke(lamp));
        }

        Area area = new Area(new Rectangle(0, 0, 4, 4));
        area.subtract(new Area(new Ellipse2D.Double(1, 1, 2, 2)));
        System.out.println(area.getBounds() + " " + area.contains(new Point(2, 2)));

        CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
        try {
            rows.absolute(0);
        } catch (java.sql.SQLException e) {
            System.out.println(rows.getSyncProvider().getProviderID() + " " + e.getMessage());
        }
    }
}
