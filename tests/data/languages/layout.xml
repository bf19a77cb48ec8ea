<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent">
    <TextView android:id="@+id/title" android:layout_width="wrap_content" />
    <include layout="@layout/footer" />
</LinearLayout>
