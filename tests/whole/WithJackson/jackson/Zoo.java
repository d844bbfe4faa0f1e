package jackson;

import static check.Check.*;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.List;
import java.util.Map;

/** Beans that Jackson finds by their accessors, annotations and signatures. Their visibility matters to it. */
public final class Zoo {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(value = Bird.class, name = "bird"), @JsonSubTypes.Type(Fish.class)})
    abstract static class Animal { abstract String moves(); }

    static class Bird extends Animal {
        private int wings;
        private int notAProperty = opaque(1);
        public int getWings() { return wings; }
        public void setWings(int wings) { this.wings = wings; }
        @JsonIgnore public int getIgnored() { return 1; }
        int getNotVisible() { return notAProperty; }
        String moves() { return "flies " + wings + getNotVisible(); }
    }

    static class Fish extends Animal {
        public final Water water;
        @JsonCreator Fish(@JsonProperty("water") Water water) { this.water = water; }
        String moves() { return "swims"; }
    }

    enum Water { FRESH, SALT; @JsonValue String label() { return name().toLowerCase(); } }
    record Keeper(String name, List<Animal> animals) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface Ticket {}
    static class DayTicket implements Ticket { public int price = 5; }

    public static void roundTrips() throws Exception {
        ObjectMapper mapper = JsonMapper.builder().enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY).build();
        String text = "{'a':{'name':'K','animals':[{'kind':'bird','wings':2},{'kind':'Zoo$Fish','water':'salt'}]}}";
        Map<String, Keeper> keepers = mapper.readValue(text.replace('\'', '"'), new TypeReference<Map<String, Keeper>>() {});
        for (Animal each : keepers.get("a").animals()) show(each.moves());
        show(mapper.writeValueAsString(keepers));
        show(mapper.writeValueAsString(mapper.readValue("{\"@class\":\"jackson.Zoo$DayTicket\"}", Ticket.class)));
    }
}
