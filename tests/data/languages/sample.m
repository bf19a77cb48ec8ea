#import "Base.h"
@import Foundation;

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, CartState) { CartStateOpen, CartStatePaid };

@protocol Priced <NSObject>
@optional
- (int)price;
@end

/// A customer's cart.
@interface Cart : Base <Priced>
@property (nonatomic, copy) Owner *owner;
+ (instancetype)cartWithOwner:(Owner *)owner limit:(int)limit NS_SWIFT_NAME(init(owner:));
@end

@implementation Cart {
  Tax *_tax;
}
- (Cart *)add:(Item *)item count:(int)count {
  Cart *other = [[Cart alloc] init];
  [super add:item count:clamp(self.owner.age)];
  [self run:@selector(price) then:^(int x) { }];
}
@end

@implementation Cart (Printing)
- (void)print {}
@end

static int clamp(int n) { return n; }

NS_ASSUME_NONNULL_END
