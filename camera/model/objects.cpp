#include "camera/model/objects.h"

namespace watchpost {

const QStringList& allLabels() {
    static const QStringList labels =
        QString("person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,stop sign,"
                "parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,backpack,umbrella,"
                "handbag,tie,suitcase,frisbee,skis,snowboard,sports ball,kite,baseball bat,baseball glove,skateboard,"
                "surfboard,tennis racket,bottle,wine glass,cup,fork,knife,spoon,bowl,banana,apple,sandwich,orange,"
                "broccoli,carrot,hot dog,pizza,donut,cake,chair,couch,potted plant,bed,dining table,toilet,tv,laptop,"
                "mouse,remote,keyboard,cell phone,microwave,oven,toaster,sink,refrigerator,book,clock,vase,scissors,"
                "teddy bear,hair drier,toothbrush")
            .split(',');
    return labels;
}

const QStringList& usualLabels() {
    static const QStringList labels{"person", "bicycle", "car", "motorcycle", "bus", "truck"};
    return labels;
}

bool isVehicle(const QString& label) {
    static const QStringList vehicles{"bicycle", "car", "motorcycle", "bus", "train", "truck", "boat"};
    return vehicles.contains(label);
}

bool movesByItself(const QString& label) {
    static const QStringList creatures{"person", "bird", "cat", "dog", "horse", "sheep", "cow", "bear"};
    return creatures.contains(label) || isVehicle(label);
}

} // namespace watchpost
