<navigation xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:app="http://schemas.android.com/apk/res-auto"
    android:id="@+id/main" app:startDestination="@id/cart">
    <fragment android:id="@+id/cart" android:name="com.shop.CartFragment">
        <action android:id="@+id/to_pay" app:destination="@id/pay" />
        <argument android:name="cartId" app:argType="integer" />
    </fragment>
    <dialog android:id="@+id/pay" android:name="com.shop.PayDialog" />
</navigation>
