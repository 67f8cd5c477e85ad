// A Kalman filter for one coordinate of something that moves at a nearly steady speed. Times are in seconds.
#pragma once

namespace watchpost {

struct KalmanAxis {
    /// `drift` is the standard deviation of the change of speed in one second.
    [[nodiscard]] KalmanAxis after(double seconds, double drift) const {
        const double noise = drift * drift * seconds;
        return {position + (speed * seconds), speed,
                positionVariance + (seconds * ((2 * covariance) + (seconds * (speedVariance + (noise / 3))))),
                covariance + (seconds * (speedVariance + (noise / 2))), speedVariance + noise};
    }

    /// How far a measurement with this standard deviation is expected to be from `position`, squared.
    [[nodiscard]] double varianceWith(double error) const { return positionVariance + (error * error); }

    void measure(double value, double error) {
        const double positionGain = positionVariance / varianceWith(error);
        const double speedGain = covariance / varianceWith(error);
        speed += speedGain * (value - position);
        position += positionGain * (value - position);
        speedVariance -= speedGain * covariance;
        covariance *= 1 - positionGain;
        positionVariance *= 1 - positionGain;
    }

    double position = 0;
    double speed = 0;
    double positionVariance = 0;
    double covariance = 0;
    double speedVariance = 0;
};

} // namespace watchpost
